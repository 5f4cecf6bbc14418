"""Makes process pools fork, as they did before Python 3.14. Its new way needs a socket."""

import sys

if sys.version_info >= (3, 14):
    from multiprocessing import context

    context._default_context._default_context = context.ForkContext()  # type: ignore[attr-defined]
