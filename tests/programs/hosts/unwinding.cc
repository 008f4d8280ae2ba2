// A C++ plugin for a C host. Each function unwinds a stack after OpenCL has been used, which goes
// wrong if a second unwinder's _Unwind_ functions have entered the global scope.
#include <CL/cl.h>
#include <mutex>
#include <pthread.h>
#include <stdexcept>

extern "C" {
#include "job.h"

void throw_through_call_once();
void throw_from_callback();
void exit_thread();
void cancel_thread();
}

namespace
{

struct Witness {
    ~Witness()
    {
        host_say("destructor ran");
    }
};

void run_thread(void *(*body)(void *))
{
    job work = job_open(nullptr);
    job_step(&work);
    pthread_t thread;
    void *result = nullptr;
    EXPECT(pthread_create(&thread, nullptr, body, &work) == 0 && pthread_join(thread, &result) == 0);
    host_say("thread %s", result == PTHREAD_CANCELED ? "cancelled" : "exited");
    // Hangs if the thread died with one of clblame's locks.
    job_misspell(&work);
    job_step(&work);
    job_close(&work);
}

} // namespace

void throw_through_call_once()
{
    job_run(nullptr);
    try {
        std::once_flag once;
        std::call_once(once, [] {
            Witness witness;
            throw std::runtime_error("from call_once");
        });
    } catch (const std::runtime_error &error) {
        host_say("caught %s", error.what());
    }
}

// The exception passes through the driver's frames and clblame's, and later calls must still be seen.
void throw_from_callback()
{
    job work = job_open(nullptr);
    const char *source = job_source;
    cl_program program = CALL(&work, clCreateProgramWithSource, work.context, 1, &source, nullptr, nullptr);
    auto on_built = [](cl_program, void *) {
        Witness witness;
        throw std::runtime_error("from a callback");
    };
    try {
        CALL(&work, clBuildProgram, program, 1, &work.device, "", on_built, nullptr);
    } catch (const std::runtime_error &error) {
        host_say("caught %s", error.what());
    }
    job_misspell(&work);
    job_step(&work);
    job_close(&work);
}

void exit_thread()
{
    run_thread([](void *work) -> void * {
        Witness witness;
        job_step(static_cast<job *>(work));
        pthread_exit(nullptr);
    });
}

// The failing call is no cancellation point in the driver, so writing its report must not be one.
void cancel_thread()
{
    run_thread([](void *work) -> void * {
        Witness witness;
        pthread_cancel(pthread_self());
        job_misspell(static_cast<job *>(work));
        host_say("the call returned");
        pthread_testcancel();
        return nullptr;
    });
}
