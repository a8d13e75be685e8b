"""A course on classification with imbalanced classes.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that
``import imbteach`` loads neither matplotlib, scikit-learn nor nbgrader.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
