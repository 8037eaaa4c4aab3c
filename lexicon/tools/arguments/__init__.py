"""Works out which values of a request go into which parameters of a tool."""

from lexicon.tools.arguments.binding import Binding, arguments_of, missing_of
from lexicon.tools.arguments.fill import FillOptions, fill_arguments
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.tools.arguments.signature import read_signature

__all__ = [
    "Binding",
    "FillOptions",
    "Parameter",
    "Signature",
    "arguments_of",
    "fill_arguments",
    "missing_of",
    "read_signature",
]
