import argparse

HELP = "start the web server"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="the port to listen on (default: 8000)")


def run(args: argparse.Namespace) -> int:
    from config.serving.prepare import prepare
    from config.serving.server import require_free_port, serve

    require_free_port(args.port)
    prepare()
    serve(args.port)
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)
