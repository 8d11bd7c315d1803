import argparse
from collections.abc import Callable
from ipaddress import ip_address

HELP = "start the web server"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port, workers = _number_up_to(65535), _number_up_to(64)
    parser.add_argument("--port", type=port, default=8000, metavar="N", help="the port to listen on (default: 8000)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on this network in, and show them a QR code")
    where.add_argument(
        "--host", type=_host, default="127.0.0.1", metavar="IP", help="the address to listen on (default: 127.0.0.1)"
    )
    parser.add_argument("--workers", type=workers, default=2, metavar="N", help="processes to serve with (default: 2)")


def run(args: argparse.Namespace) -> int:
    from config.serving.lan import adopt_lan_address
    from config.serving.prepare import prepare
    from config.serving.server import require_free_port, serve

    host = "0.0.0.0" if args.lan else args.host
    if args.lan:
        adopt_lan_address(args.port)
    require_free_port(host, args.port)
    prepare()
    serve(host, args.port, workers=args.workers, lan=args.lan)
    return 0


def _number_up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {most}")
        return int(text)

    return number


def _host(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IP address, such as 0.0.0.0 for all") from None
