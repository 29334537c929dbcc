in vec3 position;
in vec4 plane;  // the normal and the curvature
in float radius;
in float marks;
in float value;
uniform int sided;  // whether the normals have sides yet
uniform int selection_bit;  // 0 hides the selection
uniform int only_selected;
uniform float backdrop;  // 1 under a graph
uniform vec3 backdrop_colour;
uniform float point_scale;
flat out vec4 colour;  // and whether it is selected
flat out vec4 disc;    // how fast it recedes along the sprite's x and y, its depth, and its radius

void main() {
  int bits = int(marks);
  vec3 centre = to_view(position);
  vec3 ray = perspective != 0 ? centre / centre.z : vec3(0.0, 0.0, 1.0);
  bool defined = plane.xyz != vec3(0.0);
  vec3 normal = (bits & 2) != 0 ? -plane.xyz : plane.xyz;
  vec3 direction = defined ? turned(normal) : vec3(0.0, 0.0, -1.0);
  float facing = -dot(direction, ray);
  // Seen edge-on, a rough surface shows both sides by chance; that is no fault to colour.
  float front = smoothstep(-0.22, -0.04, facing);

  vec3 base = base_colour(position, normal, value, front);
  vec3 shaded = lit(base, facing < (sided != 0 ? -0.13 : 0.0) ? -direction : direction);
  // A photograph's colours have their own light.
  shaded = !defined ? base : paint == by_colour ? mix(base, shaded, 0.35) : shaded;
  colour = vec4(mix(shaded, backdrop_colour, 0.68 * backdrop), float(bits & selection_bit));

  float scale = pixels_per_unit(centre.z);
  float diameter = clamp(2.0 * radius * point_scale * scale, max(1.6 * pixel_ratio, 1.5), 240.0);
  // An ellipse must stay a pixel wide, or it falls between them.
  float steepness = (facing < 0.0 ? -1.0 : 1.0) / max(abs(facing), max(0.15, 1.5 / diameter));
  disc = vec4(direction.x * steepness, -direction.y * steepness, centre.z, 0.5 * diameter / scale);
  gl_PointSize = diameter;
  bool is_hidden = (bits & 8) != 0 || (only_selected != 0 && (bits & selection_bit) == 0);
  gl_Position = is_hidden || is_clipped(position) ? nowhere : to_clip(centre);
}
