"""Tensile's folders, from which rocBLAS, hipBLASLt and hipSPARSELt load their matrix kernels.

Such a folder has a main *catalogue* for each GPU, which lists the kernels. A *lazy* catalogue only names
*parts*: smaller catalogues, each with a code object of its name, which are opened on demand.

`libraries` has the facts about each library, and `names` those about the files. `catalogues` looks into a
catalogue, `folder` judges one folder, and `search` finds the folder of a host library.
"""
