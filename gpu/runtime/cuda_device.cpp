#include "gpu/runtime/cuda_device.hpp"

#include <cstdint>
#include <iostream>
#include <limits>
#include <string>

#include "core/error.hpp"
#include "gpu/runtime/cards.hpp"
#include "gpu/runtime/cuda_probe.hpp"
#include "gpu/runtime/cuda_staging.hpp"

namespace urchin::gpu {
namespace {

/// Copies from the first size on are staged. One of the second pays for pinning the memory to do so.
constexpr std::size_t long_copy = CudaStaging::block_bytes / 2;
constexpr std::size_t very_long_copy = 3 * CudaStaging::block_bytes;

/// Left in place, an error that was handled would be blamed on the next kernel launch.
void forget_last_error() noexcept { static_cast<void>(cudaGetLastError()); }

std::string why_no_driver(cudaError_t status) {
  int version = 0;
  if (cudaDriverGetVersion(&version) == cudaSuccess && version == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver)
    return "the NVIDIA driver is too old: CUDA 13 needs version 580 or later";
  if (status == cudaErrorNoDevice) return "there is no NVIDIA card";
  return std::string("the NVIDIA driver does not start: ") + cudaGetErrorString(status);
}

DeviceInfo describe_card(int index) {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, index); status != cudaSuccess) {
    forget_last_error();
    return {.backend = Backend::cuda,
            .index = index,
            .name = "an NVIDIA card",
            .obstacle = std::string("does not answer: ") + cudaGetErrorString(status)};
  }
  DeviceInfo info{.backend = Backend::cuda,
                  .index = index,
                  .name = std::data(properties.name),
                  .memory = properties.totalGlobalMem};
  const int capability = 10 * properties.major + properties.minor;
  if (capability < 75) {
    info.obstacle = "is older than Turing, the first generation that CUDA 13 supports";
  } else if (capability < URCHIN_OLDEST_ARCHITECTURE) {
    info.obstacle =
        "has no code in this build; build with CMAKE_CUDA_ARCHITECTURES=" + std::to_string(capability);
  } else if (properties.memoryPoolsSupported == 0) {
    info.obstacle = "has a driver without memory pools";
  }
  return info;
}

}  // namespace

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  forget_last_error();
  const std::string message = "CUDA failed while " + std::string(action) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw DeviceError(message);
}

void report(cudaError_t status, const char* action) noexcept {
  if (status == cudaSuccess) return;
  forget_last_error();
  std::cerr << "urchin: CUDA failed while " << action << ": " << cudaGetErrorString(status) << '\n';
}

std::shared_ptr<Device> open_card(const DeviceInfo& card) { return std::make_shared<CudaDevice>(card); }

DeviceSurvey survey_cuda() {
  DeviceSurvey survey;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    forget_last_error();
    survey.why_no_cuda = why_no_driver(status == cudaSuccess ? cudaErrorNoDevice : status);
    return survey;
  }
  bool usable = false;
  for (int index = 0; index < count; ++index) {
    survey.devices.push_back(describe_card(index));
    usable = usable || survey.devices.back().obstacle.empty();
  }
  if (!usable) survey.why_no_cuda = survey.devices.front().name + ' ' + survey.devices.front().obstacle;
  return survey;
}

CudaDevice::CudaDevice(DeviceInfo info) : Device(std::move(info)) {
  check(cudaSetDevice(this->info().index), "starting on it");
  check(load_a_kernel(), "loading this build's code");

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {.type = cudaMemLocationTypeDevice, .id = this->info().index};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  pool_.reset(pool);
  // By default a pool gives freed memory back at every wait, and the next stage pays to map it again.
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "creating a memory pool");

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_.reset(stream);
}

void CudaDevice::Destroy::operator()(cudaStream_t stream) const noexcept {
  report(cudaStreamSynchronize(stream), "finishing a job");
  report(cudaStreamDestroy(stream), "closing a stream");
}

void CudaDevice::Destroy::operator()(cudaMemPool_t pool) const noexcept {
  report(cudaMemPoolDestroy(pool), "closing a memory pool");
}

cudaStream_t CudaDevice::activate() const {
  check(cudaSetDevice(info().index), "selecting the card");
  return stream_.get();
}

void* CudaDevice::acquire(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), activate());
  if (status == cudaErrorMemoryAllocation) {
    forget_last_error();
    return nullptr;
  }
  check(status, "allocating memory");
  return memory;
}

void CudaDevice::release(void* memory) noexcept {
  report(cudaFreeAsync(memory, stream_.get()), "freeing memory");
}

CudaStaging* CudaDevice::staging_for(std::size_t bytes) {
  if (bytes < long_copy) return nullptr;
  const std::scoped_lock lock(making_staging_);
  static_cast<void>(activate());
  try {
    if (!staging_ && bytes >= very_long_copy) staging_ = std::make_shared<CudaStaging>();
  } catch (const OutOfMemory&) {
    return nullptr;  // without pinned memory, copies are only slower
  }
  return staging_.get();
}

void CudaDevice::expect_long_copies() { static_cast<void>(staging_for(very_long_copy)); }

void CudaDevice::upload(void* target, const void* source, std::size_t bytes) {
  if (CudaStaging* const staging = staging_for(bytes)) {
    staging->upload(static_cast<std::byte*>(target), static_cast<const std::byte*>(source), bytes,
                    activate());
    return;
  }
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, activate()), "copying to the card");
  synchronize();
}

void CudaDevice::copy_to_host(void* target, const void* source, std::size_t bytes) {
  if (CudaStaging* const staging = staging_for(bytes)) {
    staging->download(static_cast<std::byte*>(target), static_cast<const std::byte*>(source), bytes,
                      activate());
    return;
  }
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, activate()), "copying from the card");
  synchronize();
}

void CudaDevice::synchronize() { check(cudaStreamSynchronize(activate()), "running a job"); }

void CudaDevice::trim() {
  synchronize();
  check(cudaMemPoolTrimTo(pool_.get(), 0), "returning memory");
}

std::size_t CudaDevice::pool_figure(cudaMemPoolAttr attribute) const {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_.get(), attribute, &bytes), "measuring memory");
  return bytes;
}

std::size_t CudaDevice::peak_reserved_bytes() const { return pool_figure(cudaMemPoolAttrReservedMemHigh); }

std::size_t CudaDevice::available_bytes() const {
  static_cast<void>(activate());
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring memory");
  return free + pool_figure(cudaMemPoolAttrReservedMemCurrent) - pool_figure(cudaMemPoolAttrUsedMemCurrent);
}

}  // namespace urchin::gpu
