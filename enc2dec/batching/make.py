"""Where `make_loader` was. It is now in enc2dec.make."""

from importlib import import_module

make_loader = import_module("enc2dec.make").make_loader
