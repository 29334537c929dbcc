#include "app/python/native/arrays.hpp"

#include "core/error.hpp"
#include "gpu/project/resident.hpp"

namespace urchin::python {
namespace {

ScalarType scalar_type_of(nb::dlpack::dtype given) {
  for (int number = 0; number <= static_cast<int>(ScalarType::float64); ++number) {
    const auto type = static_cast<ScalarType>(number);
    if (visit_type(type, []<class T>(T /*zero*/) { return nb::dtype<T>(); }) == given) return type;
  }
  throw Error("an array must hold integers, float32 or float64");
}

gpu::Device& host() {
  static const std::shared_ptr<gpu::Device> device = gpu::open_device(BackendChoice::cpu);
  return *device;
}

template <class Array>
gpu::Device& device_of(const Array& array, const Job& job) {
  if (array.device_type() == nb::device::cpu::value) return host();
  if (!job.has_card() || job.crew().device(0).info().index != array.device_id())
    throw DeviceError("the array is not on the job's card");
  return job.crew().device(0);
}

template <class Array>
columns::Strided column_in(const Array& array, std::size_t index) {
  const ScalarType type = scalar_type_of(array.dtype());
  const auto offset = static_cast<std::ptrdiff_t>(index * size_of(type)) * array.stride(1);
  return columns::Strided::of(static_cast<const std::byte*>(array.data()) + offset, type, array.stride(0));
}

}  // namespace

std::vector<project::Column> columns_of(const SourceArray& array, const std::vector<std::string>& names,
                                        const Job& job) {
  if (names.size() != array.shape(1)) throw Error("the array does not have a column for each name");
  gpu::Device& device = device_of(array, job);
  const std::size_t rows = array.shape(0);
  std::vector<project::Column> copies;
  for (const std::string& name : names) {
    const columns::Strided source = column_in(array, copies.size());
    const auto copy_to = [&](void* target) {
      URCHIN_DISPATCH(device, columns::copy_values, device, source, {target, source.type}, rows);
    };
    if (device.backend() == gpu::Backend::cpu) {
      Field field = Field::unwritten(name, source.type, rows);
      copy_to(field.bytes.data());
      copies.emplace_back(std::move(field));
    } else {
      gpu::Buffer<std::byte> values(device, rows * size_of(source.type));
      copy_to(values.data());
      copies.push_back(project::resident_column(name, source.type, std::move(values)));
    }
  }
  return copies;
}

void copy_to_array(const project::Column& column, const TargetArray& array, std::size_t first,
                   std::size_t width, const Job& job, const Progress& progress) {
  gpu::Device& device = device_of(array, job);
  const ScalarType type = project::type_of(column);
  if (first + width > array.shape(1) || column.bytes() != array.shape(0) * width * size_of(type))
    throw Error("the array does not have the shape of " + column.name());
  const std::optional<project::Resident> resident = project::resident_of(column);
  const bool is_there = resident && device.shares_memory(*resident->device);
  const auto brought = is_there
                           ? gpu::Buffer<std::byte>()
                           : gpu::Buffer<std::byte>::to_read(device, column.values(progress).bytes, progress);
  const auto* const values = is_there ? static_cast<const std::byte*>(resident->values.data) : brought.data();
  for (std::size_t index = 0; index < width; ++index) {
    URCHIN_DISPATCH(
        device, columns::copy_values, device,
        columns::Strided::of(values + index * size_of(type), type, static_cast<std::ptrdiff_t>(width)),
        column_in(array, first + index), array.shape(0));
  }
  device.synchronize();
}

}  // namespace urchin::python
