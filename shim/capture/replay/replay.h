/* The steps of replay.c, in plain OpenCL. A call that fails ends the program with status 1, and any other
 * trouble with status 2. */
#ifndef REPLAY_H
#define REPLAY_H

#ifndef CL_TARGET_OPENCL_VERSION
#ifdef REPLAY_SVM
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#else
#define CL_TARGET_OPENCL_VERSION 120
#endif
#endif

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DEVICES = 64, MOST_OBJECTS = 1024, PAGE = 4096 };

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    bool save, lacks_svm;
    unsigned buffer_count, svm_count;
    struct {
        cl_mem handle;
        size_t size;
        const char *file;
    } buffers[MOST_OBJECTS];
    struct {
        char *address;
        size_t size;
        uint64_t captured_at;
        cl_mem stand_in; /* on a device without SVM */
    } svm[MOST_OBJECTS];
} replay;

static inline void check(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%s returned %d%s\n", call, code,
            code == CL_OUT_OF_RESOURCES ? " (CL_OUT_OF_RESOURCES)" : "");
    exit(1);
}

static inline void need(bool met, const char *problem, const char *subject)
{
    if (met)
        return;
    fprintf(stderr, "replay: %s %s\n", problem, subject);
    exit(2);
}

static inline void *zeroes(size_t size)
{
    void *block = calloc(1, size);
    need(block, "out of", "memory");
    return block;
}

/* Files */

/* The bytes are followed by a NUL, and by zeroes up to `least`. With no name there are only the zeroes. */
static inline char *read_file(const char *name, size_t least, size_t *size)
{
    FILE *file = name ? fopen(name, "rb") : NULL;
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    need(!name || length >= 0, "cannot read", name);
    *size = name ? (size_t)length : 0;
    char *bytes = zeroes((*size > least ? *size : least) + 1);
    if (file) {
        rewind(file);
        need(fread(bytes, 1, *size, file) == *size, "cannot read", name);
        fclose(file);
    }
    return bytes;
}

/* Makes each aligned word that pointed into a captured SVM allocation point into its replacement. */
static inline void relocate(char *bytes, size_t size)
{
    for (size_t at = 0; replay.svm_count && at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, bytes + at, sizeof word);
        for (unsigned i = 0; word && i < replay.svm_count; i++) {
            uint64_t offset = word - replay.svm[i].captured_at;
            /* A pointer to the end of one allocation gives way to one into another. */
            if (offset <= replay.svm[i].size)
                memcpy(bytes + at, &(uintptr_t){(uintptr_t)replay.svm[i].address + offset}, sizeof word);
            if (offset < replay.svm[i].size) {
                need(!replay.lacks_svm, "the data holds pointers, so the launch needs a device with", "SVM");
                break;
            }
        }
    }
}

static inline char *read_data(const char *name, size_t size)
{
    size_t length;
    char *bytes = read_file(name, size, &length);
    need(!name || length >= size, "there are too few bytes in", name);
    relocate(bytes, size);
    return bytes;
}

/* The data is beside the program, or else in the working folder. */
static inline void enter_folder(const char *program)
{
    const char *slash = strrchr(program, '/');
    size_t length = slash ? (size_t)(slash - program) + 1 : 0;
    char *path = zeroes(length + sizeof "replay.h");
    memcpy(path, program, length);
    memcpy(path + length, "replay.h", sizeof "replay.h");
    bool beside = length && access(path, F_OK) == 0;
    path[length] = '\0';
    need(!beside || chdir(path) == 0, "cannot enter", path);
    free(path);
}

/* The device */

static inline void choose_device(const char *wanted, const char *captured_platform,
                                 const char *captured_device)
{
    cl_platform_id platforms[MOST_DEVICES];
    cl_uint platform_count = 0;
    int best = 0;
    clGetPlatformIDs(MOST_DEVICES, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST_DEVICES; p++) {
        cl_device_id devices[MOST_DEVICES];
        cl_uint count = 0;
        char platform[1024] = "", device[1024] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count);
        for (cl_uint d = 0; d < count && d < MOST_DEVICES; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof device, device, NULL);
            int fit = 1 + (strcmp(platform, captured_platform) == 0) + (strcmp(device, captured_device) == 0);
            if (fit > best && (strstr(platform, wanted) || strstr(device, wanted))) {
                best = fit;
                replay.device = devices[d];
            }
        }
    }
    need(best, *wanted ? "no OpenCL device or platform has a name that contains" : "no OpenCL device",
         wanted);
}

static inline void start(int argc, char **argv, const char *captured_platform, const char *captured_device)
{
    const char *wanted = "";
    for (int i = 1; i < argc; i++) {
        bool save = strcmp(argv[i], "--save") == 0;
        need(save || (argv[i][0] != '-' && !*wanted), "usage:", "replay [--save] [DEVICE OR PLATFORM]");
        replay.save |= save;
        wanted = save ? wanted : argv[i];
    }
    enter_folder(argv[0]);
    choose_device(wanted, captured_platform, captured_device);

    char name[1024] = "";
    clGetDeviceInfo(replay.device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("device: %s\n", name);
    if (strcmp(name, captured_device) != 0)
        printf("the launch was captured on another: %s\n", captured_device);
    fflush(stdout);
    cl_int code;
    replay.context = clCreateContext(NULL, 1, &replay.device, NULL, NULL, &code);
    check(code, "clCreateContext");
    replay.queue = clCreateCommandQueue(replay.context, replay.device, 0, &code);
    check(code, "clCreateCommandQueue");
}

/* Programs */

static inline cl_program source(const char *file)
{
    size_t size;
    cl_int code;
    char *text = read_file(file, 0, &size);
    cl_program program = clCreateProgramWithSource(replay.context, 1, (const char **)&text, NULL, &code);
    check(code, "clCreateProgramWithSource");
    free(text);
    return program;
}

static inline cl_program binary(const char *file)
{
    size_t size;
    cl_int code;
    char *bytes = read_file(file, 0, &size);
    cl_program program = clCreateProgramWithBinary(replay.context, 1, &replay.device, &size,
                                                   (const unsigned char **)&bytes, NULL, &code);
    check(code, "clCreateProgramWithBinary");
    free(bytes);
    return program;
}

static inline cl_program check_build(cl_program program, cl_int code, const char *call)
{
    size_t size = 0;
    if (code && program &&
        !clGetProgramBuildInfo(program, replay.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) {
        char *log = zeroes(size + 1);
        clGetProgramBuildInfo(program, replay.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        fprintf(stderr, "%s\n", log);
        free(log);
    }
    check(code, call);
    return program;
}

static inline cl_program build(cl_program program, const char *options)
{
    cl_int code = clBuildProgram(program, 1, &replay.device, options, NULL, NULL);
    return check_build(program, code, "clBuildProgram");
}

struct header {
    const char *file, *include_name;
};

static inline cl_program compile(cl_program program, const char *options, cl_uint count,
                                 const struct header *headers)
{
    cl_program *programs = count ? zeroes(count * sizeof *programs) : NULL;
    const char **names = count ? zeroes(count * sizeof *names) : NULL;
    for (cl_uint i = 0; i < count; i++) {
        programs[i] = source(headers[i].file);
        names[i] = headers[i].include_name;
    }
    cl_int code = clCompileProgram(program, 1, &replay.device, options, count, programs, names, NULL, NULL);
    free(programs);
    free(names);
    return check_build(program, code, "clCompileProgram");
}

static inline cl_program link_parts(const char *options, cl_uint count, const cl_program *parts)
{
    cl_int code;
    cl_program program =
        clLinkProgram(replay.context, 1, &replay.device, options, count, parts, NULL, NULL, &code);
    return check_build(program, code, "clLinkProgram");
}

/* Memory. Where `file` is NULL, the contents were not captured. */

static inline cl_mem create_buffer(cl_mem_flags flags, size_t size, const char *file, char *bytes)
{
    cl_int code;
    cl_mem handle = clCreateBuffer(replay.context, flags, size, bytes, &code);
    check(code, "clCreateBuffer");
    if (file && replay.buffer_count < MOST_OBJECTS) {
        replay.buffers[replay.buffer_count].handle = handle;
        replay.buffers[replay.buffer_count].size = size;
        replay.buffers[replay.buffer_count++].file = file;
    }
    return handle;
}

static inline cl_mem buffer(cl_mem_flags flags, size_t size, const char *file)
{
    char *bytes = read_data(file, size);
    cl_mem handle = create_buffer(flags | CL_MEM_COPY_HOST_PTR, size, file, bytes);
    free(bytes);
    return handle;
}

/* Its memory starts as far into a page as the program's did. */
static inline cl_mem host_buffer(cl_mem_flags flags, size_t size, const char *file, size_t into_page)
{
    char *bytes = read_data(file, size), *block = zeroes(size + PAGE);
    block += (into_page - (uintptr_t)block) % PAGE;
    memcpy(block, bytes, size);
    free(bytes);
    return create_buffer(flags | CL_MEM_USE_HOST_PTR, size, file, block);
}

static inline cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_int code;
    cl_buffer_region region = {origin, size};
    cl_mem handle = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    check(code, "clCreateSubBuffer");
    return handle;
}

static inline cl_mem image(cl_mem_flags flags, cl_image_format format, const char *file, cl_image_desc shape)
{
    size_t size;
    cl_int code;
    char *pixels = file ? read_file(file, 0, &size) : NULL;
    flags |= file ? CL_MEM_COPY_HOST_PTR : 0;
    cl_mem handle = clCreateImage(replay.context, flags, &format, &shape, pixels, &code);
    check(code, "clCreateImage");
    free(pixels);
    return handle;
}

static inline void release(cl_mem handle)
{
    for (unsigned i = 0; i < replay.buffer_count; i++)
        if (replay.buffers[i].handle == handle)
            replay.buffers[i].handle = NULL;
    check(clReleaseMemObject(handle), "clReleaseMemObject");
}

#ifdef REPLAY_SVM

/* On a device without SVM, such as Oclgrind, a buffer stands in for each allocation. */
static inline char *svm(cl_svm_mem_flags flags, size_t size, uint64_t captured_at)
{
    cl_device_svm_capabilities abilities = 0;
    clGetDeviceInfo(replay.device, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, NULL);
    replay.lacks_svm = !abilities;
    char *address = abilities ? clSVMAlloc(replay.context, flags, size, 0) : zeroes(size);
    need(address && replay.svm_count < MOST_OBJECTS, "this device cannot allocate", "the launch's SVM");
    replay.svm[replay.svm_count].address = address;
    replay.svm[replay.svm_count].size = size;
    replay.svm[replay.svm_count++].captured_at = captured_at;
    return address;
}

/* The index of the allocation that holds an address, or svm_count. */
static inline unsigned find_svm(const void *address)
{
    unsigned i = 0;
    while (i < replay.svm_count &&
           (uintptr_t)address - (uintptr_t)replay.svm[i].address >= replay.svm[i].size)
        i++;
    return i;
}

static inline void fill_svm(char *address, size_t size, const char *file)
{
    char *bytes = read_data(file, size);
    if (replay.lacks_svm)
        replay.svm[find_svm(address)].stand_in = create_buffer(CL_MEM_COPY_HOST_PTR, size, NULL, bytes);
    else
        check(clEnqueueSVMMemcpy(replay.queue, CL_TRUE, address, bytes, size, 0, NULL, NULL),
              "clEnqueueSVMMemcpy");
    free(bytes);
}

static inline void free_svm(char *address)
{
    unsigned i = find_svm(address);
    if (replay.lacks_svm)
        release(replay.svm[i].stand_in);
    else
        clSVMFree(replay.context, address);
    replay.svm[i] = replay.svm[--replay.svm_count];
}

static inline void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    unsigned i = find_svm(pointer);
    if (pointer && (!replay.lacks_svm || i == replay.svm_count)) {
        check(clSetKernelArgSVMPointer(kernel, index, pointer), "clSetKernelArgSVMPointer");
        return;
    }
    cl_mem handle = pointer ? replay.svm[i].stand_in : NULL;
    size_t origin = pointer ? (size_t)((const char *)pointer - replay.svm[i].address) : 0;
    if (origin)
        handle = sub_buffer(handle, 0, origin, replay.svm[i].size - origin);
    check(clSetKernelArg(kernel, index, sizeof handle, &handle), "clSetKernelArg");
}

/* The kernel may reach any of them through a stored pointer. */
static inline void declare_svm(cl_kernel kernel)
{
    void *addresses[MOST_OBJECTS];
    for (unsigned i = 0; i < replay.svm_count; i++)
        addresses[i] = replay.svm[i].address;
    if (replay.svm_count && !replay.lacks_svm)
        check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, replay.svm_count * sizeof(void *),
                                  addresses),
              "clSetKernelExecInfo");
}

#endif

/* The kernel */

static inline cl_kernel find_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, "clCreateKernel");
    return kernel;
}

/* With no value, it is local memory or a NULL buffer. */
static inline void set_value(cl_kernel kernel, cl_uint index, size_t size, void *value)
{
    if (value)
        relocate(value, size);
    check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
}

static inline void set_memory(cl_kernel kernel, cl_uint index, cl_mem handle)
{
    check(clSetKernelArg(kernel, index, sizeof handle, &handle), "clSetKernelArg");
}

static inline void set_sampler(cl_kernel kernel, cl_uint index, cl_bool normalized,
                               cl_addressing_mode addressing, cl_filter_mode filter)
{
    cl_int code;
    cl_sampler sampler = clCreateSampler(replay.context, normalized, addressing, filter, &code);
    check(code, "clCreateSampler");
    check(clSetKernelArg(kernel, index, sizeof sampler, &sampler), "clSetKernelArg");
}

static inline void save_buffer(cl_mem handle, size_t size, const char *input)
{
    char name[256], *bytes = zeroes(size);
    snprintf(name, sizeof name, "%s.out", input);
    check(clEnqueueReadBuffer(replay.queue, handle, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    remove(name);
    FILE *file = fopen(name, "wbx");
    need(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write", name);
    free(bytes);
}

/* A read follows the launch, as in most programs: NVIDIA's driver gives a read -5, but clFinish -36. */
static inline int launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                         const size_t *local)
{
    char byte;
    cl_mem witness = buffer(CL_MEM_READ_WRITE, 1, NULL);
#ifdef REPLAY_SVM
    declare_svm(kernel);
#endif
    check(clEnqueueNDRangeKernel(replay.queue, kernel, dimensions, offset, global, local, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(replay.queue, witness, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    check(clFinish(replay.queue), "clFinish");
    for (unsigned i = 0; replay.save && i < replay.buffer_count; i++)
        if (replay.buffers[i].handle)
            save_buffer(replay.buffers[i].handle, replay.buffers[i].size, replay.buffers[i].file);
    puts("the launch ran, and the driver reported no error");
    return 0;
}

#endif
