/* The stages that run only emission and opacity programs, where those have few types of node. */
#include "kernel/opencl/lamps.cl"
#include "kernel/opencl/shadows.cl"
