in vec3 position;
in vec4 plane;  // the normal and the curvature
in float radius;
in float marks;
in float value;
uniform int paint;  // as SplatLayer's Paint
uniform int sided;  // whether the normals have sides yet
uniform int selection_bit;  // 0 hides the selection
uniform vec3 ramp[6];
uniform vec2 range;  // of the value, or of the height
uniform vec3 front_colour;
uniform vec3 back_colour;
uniform vec3 no_value_colour;
uniform float backdrop;  // 1 under a graph
uniform vec3 backdrop_colour;
uniform float point_scale;
flat out vec4 colour;  // and whether it is selected
flat out vec4 disc;    // how fast it recedes along the sprite's x and y, its depth, and its radius

const int by_height = 0, by_side = 1, by_direction = 2, by_number = 3, by_value = 4, by_colour = 5;

// Hues a golden angle apart, so that nearby numbers differ most.
vec3 number_colour(float number) {
  float hue = fract(0.1 + mod(number, 4181.0) * 0.618034);
  return 0.68 + 0.29 * cos(6.283185 * (hue + vec3(0.0, 0.33, 0.67)));
}

// Light from the upper left, a little from below, and a floor that keeps every side visible.
vec3 lit(vec3 base, vec3 normal) {
  const vec3 key = normalize(vec3(-0.4, 0.6, -0.7));
  const vec3 fill = normalize(vec3(0.6, -0.3, -0.7));
  float diffuse = 0.3 + 0.58 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
  float gloss = max(dot(normal, normalize(key + vec3(0.0, 0.0, -1.0))), 0.0);
  return base * diffuse + 0.1 * pow(gloss, 40.0);
}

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

  float share = ((paint == by_height ? position.z : value) - range.x) / max(range.y - range.x, 1e-30);
  vec3 base;
  if (paint == by_side) {
    base = defined ? mix(back_colour, front_colour, front) : no_value_colour;
  } else if (paint == by_direction) {
    base = defined ? 0.5 + 0.5 * normal : no_value_colour;
  } else if (paint != by_height && (isnan(value) || isinf(value))) {
    base = no_value_colour;
  } else if (paint == by_number) {
    base = number_colour(value) * mix(0.55, 1.0, front);
  } else if (paint == by_colour) {
    base = vec3((ivec3(int(value)) >> ivec3(16, 8, 0)) & 255) / 255.0;
  } else {
    base = colour_on(ramp, share);
  }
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
  gl_Position = (bits & 8) != 0 || is_clipped(position) ? nowhere : to_clip(centre);
}
