"""Four OpenCV filters on a UMat, which OpenCV runs through OpenCL."""
import hashlib

import cv2
import numpy

assert cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()
picture = cv2.UMat(numpy.random.default_rng(1).integers(0, 256, (240, 320, 3), numpy.uint8))
grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
small = cv2.resize(cv2.GaussianBlur(grey, (5, 5), 1.5), (200, 150))
edges = cv2.Sobel(small, cv2.CV_16S, 1, 0).get()
print(edges.shape, hashlib.sha256(edges.tobytes()).hexdigest())
