"""`kqlint snapshot`: a cluster's facts, as a file to commit."""

import click

from kqlint.cli.output import to_stdout
from kqlint.sources.files.writing import write_file
from kqlint.sources.snapshot.take import take_snapshot
from kqlint.text.words import listed, plural


@click.command(short_help="Record a cluster's queues, nodes and settings in a file.")
@click.option("--kube-context", metavar="NAME", help="The kubeconfig context to read. Default: the current one.")
@click.option("--output", "-o", metavar="FILE", default="-", help="Write the snapshot here, not to stdout.")
def snapshot(kube_context: str | None, output: str) -> None:
    """Record a cluster's queues, nodes and settings, as a file to commit.

    It only reads, through your own kubectl, and keeps no secrets, addresses or annotations.
    Name the file as `snapshot` in .kqlint.yaml.
    """
    taken = take_snapshot(kube_context)
    if output == "-":
        to_stdout(taken.text.encode())
    else:
        write_file(output, taken.text.encode())
    if taken.forbidden:
        click.echo(f"Not allowed to read, so left unknown: {listed(taken.forbidden, most=30)}.", err=True)
    click.echo(f"Recorded {plural(taken.objects, 'object')}. Name the file as `snapshot` in .kqlint.yaml.", err=True)
