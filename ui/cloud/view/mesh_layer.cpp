#include "ui/cloud/view/mesh_layer.hpp"

#include <bit>

namespace urchin::ui {

std::vector<GlBuffer*> MeshLayer::show(Splats splats,
                                       const std::shared_ptr<const gpu::Buffer<mesh::Triangle>>& faces) {
  splats_ = std::move(splats);
  const std::shared_ptr<const cloud::Model>& model = splats_.draft.model;
  positions_.mirror<cloud::Point>({model, &model->points});
  normals_.mirror<cloud::Plane>({model, &model->planes});
  marks_.mirror(splats_.draft.marks);
  values_.mirror(splats_.values);
  faces_.mirror(faces);
  return {&positions_, &normals_, &marks_, &values_, &faces_};
}

std::vector<GlBuffer*> MeshLayer::show(const std::shared_ptr<const mesh::MeshResult>& preview) {
  splats_ = {};
  positions_.mirror<Vec3>({preview, &preview->mesh.positions});
  normals_.mirror<Vec3>({preview, &preview->normals});
  marks_.mirror<std::uint8_t>(nullptr);
  values_.mirror<float>(nullptr);
  faces_.mirror<mesh::Triangle>({preview, &preview->mesh.triangles});
  return {&positions_, &normals_, &faces_};
}

void MeshLayer::draw(const Canvas& canvas, std::size_t first, std::size_t count, bool wireframe) {
  if (count == 0) return;
  const cloud::Model* const model = splats_.draft.model.get();
  vtkShaderProgram& program = begin(canvas);
  feed(program, "position", positions_, 3, model != nullptr ? sizeof(cloud::Point) : sizeof(Vec3));
  const bool has_normals = model == nullptr || model->has_normals;
  feed(program, "normal", has_normals ? normals_ : positions_, 3,
       model != nullptr ? sizeof(cloud::Plane) : sizeof(Vec3));
  feed(program, "marks", model != nullptr ? marks_ : normals_, 1, 1, VTK_UNSIGNED_CHAR);
  feed(program, "value", values_.bytes() > 0 ? values_ : positions_, 1, sizeof(float));
  canvas.gl->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLuint>(faces_.object()->GetHandle()));
  set_paint(program, splats_);
  program.SetUniformi("mark_bits", model == nullptr ? 0
                                                    : cloud::mark::deleted | cloud::mark::hidden |
                                                          (splats_.is_current ? cloud::mark::selected : 0));
  program.SetUniformi("smooth_shading", has_normals ? 1 : 0);
  program.SetUniformi("sided", splats_.is_current ? 1 : 0);
  for (int pass = 0; pass < (wireframe ? 2 : 1); ++pass) {
    program.SetUniformf("wire", static_cast<float>(pass));
    canvas.gl->glPolygonMode(GL_FRONT_AND_BACK, pass == 0 ? GL_FILL : GL_LINE);
    canvas.gl->glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                              std::bit_cast<const void*>(first * sizeof(mesh::Triangle)));
  }
  canvas.gl->glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  end();
}

void MeshLayer::release() {
  Layer::release();
  for (GlBuffer* const buffer : {&positions_, &normals_, &marks_, &values_, &faces_}) buffer->release();
}

}  // namespace urchin::ui
