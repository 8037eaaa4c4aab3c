"""Which values of a request go into which parameters of a tool. A wrong argument is worse than none."""

from lexicon.tools.arguments.binding import Binding, bind
from lexicon.tools.arguments.signature import Parameter, Signature, read_signature

__all__ = ["Binding", "Parameter", "Signature", "bind", "read_signature"]
