/* build_program FILE OPTIONS: builds an OpenCL program for the first device, for scripts/drivers.
 * It prints each kernel's name and bytes of private memory. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { MAX_SOURCE = 16 << 20, MAX_KERNELS = 64 };

static char text[MAX_SOURCE];

static int describe_kernels(cl_program program, cl_device_id device)
{
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count = 0;
    cl_int code = clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count);
    for (cl_uint i = 0; !code && i < count; i++) {
        cl_ulong bytes = 0;
        code = clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof text, text, NULL) ||
               clGetKernelWorkGroupInfo(kernels[i], device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                        sizeof bytes, &bytes, NULL);
        printf("kernel %s private %llu\n", text, (unsigned long long)bytes);
    }
    return code != CL_SUCCESS;
}

int main(int count, char **arguments)
{
    FILE *file = count == 3 ? fopen(arguments[1], "r") : NULL;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (!file || !fread(text, 1, sizeof text - 1, file) || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        fputs("error: there is no source or no device\n", stderr);
        return 1;
    }
    const char *source = text;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, arguments[2], NULL, NULL)) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fprintf(stderr, "error: the build failed\n%s\n", text);
        return 1;
    }
    return describe_kernels(program, device);
}
