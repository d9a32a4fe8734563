# An empty project, for tests that pipe their manifests in.
