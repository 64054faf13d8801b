/* The files of Embree that rtcBuildBVH needs, in one unit so that their headers are read once. */
#include "kernels/common/rtcore_builder.cpp"

#include "common/lexers/tokenstream.cpp"
#include "common/math/constants.cpp"
#include "common/simd/sse.cpp"
#include "common/sys/alloc.cpp"
#include "common/sys/barrier.cpp"
#include "common/sys/condition.cpp"
#include "common/sys/estring.cpp"
#include "common/sys/filename.cpp"
#include "common/sys/mutex.cpp"
#include "common/sys/regression.cpp"
#include "common/sys/sysinfo.cpp"
#include "common/sys/thread.cpp"
#define g_mutex scheduler_mutex /* The device has one of that name too. */
#include "common/tasking/taskschedulerinternal.cpp"
#undef g_mutex
#include "kernels/common/alloc.cpp"
#include "kernels/common/device.cpp"
#include "kernels/common/state.cpp"

/* A device makes one of these, for the scenes that are left out here. */
embree::BVH4Factory::BVH4Factory(int, int) {}

/* Embree's own three are in a file that needs all the rest. */
RTCDevice rtcNewDevice(const char *settings)
{
    using namespace embree;
    RTC_CATCH_BEGIN;
    return reinterpret_cast<RTCDevice>((new Device(settings))->refInc());
    RTC_CATCH_END(nullptr);
    return nullptr;
}

void rtcReleaseDevice(RTCDevice device)
{
    if (device) {
        reinterpret_cast<embree::Device *>(device)->refDec();
    }
}

RTCError rtcGetDeviceError(RTCDevice device)
{
    return device ? reinterpret_cast<embree::Device *>(device)->getDeviceErrorCode()
                  : embree::Device::getThreadErrorCode();
}
