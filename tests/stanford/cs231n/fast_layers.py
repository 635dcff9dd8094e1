"""Like the course's own, this cannot run until a Cython extension has been built."""

from cs231n.im2col_cython import col2im_6d_cython, col2im_cython, im2col_cython
