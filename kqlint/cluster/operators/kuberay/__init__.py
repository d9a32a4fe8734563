"""KubeRay. Its webhooks are not installed by default, so its controllers refuse an object that is already stored."""
