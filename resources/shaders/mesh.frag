in vec3 place;
in vec3 view;
in vec3 direction;
in vec3 base;
in vec2 marked;
uniform int smooth_shading;  // else each triangle is flat
uniform float wire;  // 1 while the edges are drawn

void main() {
  vec3 flat_normal = normalize(cross(dFdx(view), dFdy(view)));
  if (marked.y > 0.0 || is_clipped(place) || (hides_backs != 0 && !gl_FrontFacing)) discard;
  vec3 ray = perspective != 0 ? view : vec3(0.0, 0.0, 1.0);
  bool is_smooth = smooth_shading != 0 && dot(direction, direction) > 1e-6;
  // A line has no plane of its own.
  vec3 normal = is_smooth ? normalize(direction) : wire > 0.0 ? vec3(0.0, 0.0, -1.0) : flat_normal;
  bool is_back = sided != 0 && !gl_FrontFacing;
  vec3 shaded = lit(is_back ? back_colour : base, dot(normal, ray) > 0.0 ? -normal : normal);
  // A photograph's colours have their own light.
  if (paint == by_colour && !is_back) shaded = mix(base, shaded, 0.35);
  gl_FragDepth = packed_depth(view.z - 1.5 * wire / pixels_per_unit(view.z));
  gl_FragData[0] = vec4(with_hatching(shaded, step(0.5, marked.x), gl_FragCoord.xy) * (1.0 - 0.62 * wire), 1.0);
}
