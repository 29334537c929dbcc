// The colours of points and of meshes.

uniform int paint;  // as PaintedLayer's Paint
uniform vec3 ramp[6];
uniform vec2 range;  // of the value, or of the height
uniform float calm_size;  // negative for none
uniform vec3 calm_colour;
uniform vec3 front_colour;
uniform vec3 back_colour;
uniform vec3 no_value_colour;

const int by_height = 0, by_side = 1, by_direction = 2, by_number = 3, by_value = 4, by_colour = 5;

// Hues a golden angle apart, so that nearby numbers differ most.
vec3 number_colour(float number) {
  float hue = fract(0.1 + mod(number, 4181.0) * 0.618034);
  return 0.68 + 0.29 * cos(6.283185 * (hue + vec3(0.0, 0.33, 0.67)));
}

// `normal` is zero where there is none. `front` runs from 0, seen from behind, to 1.
vec3 base_colour(vec3 position, vec3 normal, float value, float front) {
  bool defined = normal != vec3(0.0);
  if (paint == by_side) return defined ? mix(back_colour, front_colour, front) : no_value_colour;
  if (paint == by_direction) return defined ? 0.5 + 0.5 * normal : no_value_colour;
  if (paint != by_height && (isnan(value) || isinf(value))) return no_value_colour;
  if (paint == by_number) return number_colour(value) * mix(0.55, 1.0, front);
  if (paint == by_colour) return vec3((ivec3(int(value)) >> ivec3(16, 8, 0)) & 255) / 255.0;
  if (paint == by_value && abs(value) <= calm_size) return calm_colour;
  return colour_on(ramp, ((paint == by_height ? position.z : value) - range.x) / max(range.y - range.x, 1e-30));
}

// Light from the upper left, a little from below, and a floor that keeps every side visible.
vec3 lit(vec3 base, vec3 normal) {
  const vec3 key = normalize(vec3(-0.4, 0.6, -0.7));
  const vec3 fill = normalize(vec3(0.6, -0.3, -0.7));
  float diffuse = 0.3 + 0.58 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
  float gloss = max(dot(normal, normalize(key + vec3(0.0, 0.0, -1.0))), 0.0);
  return base * diffuse + 0.1 * pow(gloss, 40.0);
}

// Hatched, so that a selection keeps its colours.
vec3 with_hatching(vec3 colour, float selected, vec2 pixel) {
  float hatch = step(fract((pixel.x + pixel.y) / (8.0 * pixel_ratio)), 0.3);
  return mix(colour, vec3(1.0), selected * (0.14 + 0.56 * hatch));
}

uniform int sided;          // whether the normals have sides yet
uniform float backdrop;     // 1 under a graph
uniform vec3 backdrop_colour;
uniform int selection_bit;  // 0 hides the selection

// A point's colour, lit. `ray` leads to it in view space, and has a depth of one.
vec3 point_colour(vec3 position, vec3 normal, float value, vec3 ray) {
  vec3 direction = turned(normal);
  float facing = -dot(direction, ray);
  // Seen edge-on, a rough surface shows both sides by chance; that is no fault to colour.
  vec3 base = base_colour(position, normal, value, smoothstep(-0.22, -0.04, facing));
  vec3 shaded = lit(base, facing < (sided != 0 ? -0.13 : 0.0) ? -direction : direction);
  // A photograph's colours have their own light, and guessed normals are too rough for all of ours.
  float light = normal == vec3(0.0) ? 0.0 : paint == by_colour ? 0.15 : sided != 0 ? 1.0 : 0.5;
  return mix(mix(base, shaded, light), backdrop_colour, 0.68 * backdrop);
}
