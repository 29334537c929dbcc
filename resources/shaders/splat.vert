in vec3 position;
in vec3 plane;      // the normal, if the cloud has normals
in vec3 footprint;  // the bytes of a Footprint
in float marks;
in float value;
uniform int has_normals;
uniform int only_selected;
uniform float point_scale;
uniform float growth;  // of the points that stand for others
flat out vec4 colour;  // and whether it is selected
flat out vec4 disc;    // how fast it recedes along the sprite's x and y, its depth, and its radius

vec3 guessed_normal(ivec3 bytes) {
  vec2 steps = vec2(bytes.yz >> 1) - 64.0;
  vec2 flat_part = vec2(steps.x + steps.y, steps.x - steps.y) / 126.0;
  return bytes.y < 2 ? vec3(0.0) : normalize(vec3(flat_part, 1.0 - abs(flat_part.x) - abs(flat_part.y)));
}

void main() {
  int bits = int(marks);
  ivec3 bytes = ivec3(footprint);
  int cover = (bytes.y & 1) + 2 * (bytes.z & 1);
  float radius = exp2(float((bytes.x >> 3) - 31)) * float(8 + (bytes.x & 7)) * (cover == 3 ? 1.0 : 0.7);
  vec3 centre = to_view(position);
  vec3 ray = perspective != 0 ? centre / centre.z : vec3(0.0, 0.0, 1.0);
  vec3 normal = has_normals == 0 ? guessed_normal(bytes) : (bits & 2) != 0 ? -plane : plane;
  vec3 direction = turned(normal);
  float facing = -dot(direction, ray);
  colour = vec4(point_colour(position, normal, value, ray), float(bits & selection_bit));

  float scale = pixels_per_unit(centre.z);
  float widest = cover < 2 ? 3.2 * float(cover + 1) * point_scale * sqrt(growth) : 240.0;
  float diameter = max(min(2.0 * radius * point_scale * growth * scale, widest * pixel_ratio), max(1.6 * pixel_ratio, 1.5));
  // An ellipse must stay a pixel wide, or it falls between them.
  float steepness = (facing < 0.0 ? -1.0 : 1.0) / max(abs(facing), max(0.15, 1.5 / diameter));
  disc = vec4(direction.x * steepness, -direction.y * steepness, centre.z, 0.5 * diameter / scale);
  gl_PointSize = diameter;
  bool is_culled = hides_backs != 0 && has_normals != 0 && facing < 0.0;
  bool is_hidden = (bits & 72) != 0 || (only_selected != 0 && (bits & selection_bit) == 0);
  gl_Position = is_hidden || is_culled || is_clipped(position) ? nowhere : to_clip(centre);
}
