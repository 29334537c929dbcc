// Comes before every shader. In view space x is to the right, y up, and z the depth in front of the camera.

uniform vec3 eye;
uniform vec3 right;
uniform vec3 up;
uniform vec3 forward;
uniform int perspective;
uniform float focal;  // as in a Sight, in the target's pixels
uniform vec2 viewport;
uniform float pixel_ratio;  // the target's pixels to one of the window's
uniform float pivot_depth;
uniform vec3 slab_normal;
uniform vec2 slab;
uniform int hides_backs;

const vec4 nowhere = vec4(2.0, 2.0, 2.0, 1.0);

vec3 turned(vec3 direction) { return vec3(dot(direction, right), dot(direction, up), dot(direction, forward)); }
vec3 to_view(vec3 position) { return turned(position - eye); }
float pixels_per_unit(float depth) { return perspective != 0 ? focal / max(depth, 1e-9) : focal; }
bool is_clipped(vec3 position) { return dot(position, slab_normal) < slab.x || dot(position, slab_normal) > slab.y; }

vec3 colour_on(vec3 stops[6], float share) {
  vec3 mixed = stops[0];
  for (int stop = 1; stop < 6; ++stop) mixed = mix(mixed, stops[stop], clamp(5.0 * share - float(stop - 1), 0.0, 1.0));
  return mixed;
}

// Fragments write their own depth, so z only cuts off what is behind the camera.
vec4 to_clip(vec3 view) {
  return vec4(view.xy * 2.0 * focal / viewport, perspective != 0 ? vec2(-1e-4 * pivot_depth, view.z) : vec2(0.0, 1.0));
}

// Any depth fits between 0 and 1, most finely around the pivot, so far outliers cost no precision.
float packed_depth(float depth) {
  float t = depth / pivot_depth - 1.0;
  return 0.5 + 0.499 * t / (1.0 + abs(t));
}

float unpacked_depth(float stored) {
  float s = clamp((stored - 0.5) / 0.499, -0.999999, 0.999999);
  return (s / (1.0 - abs(s)) + 1.0) * pivot_depth;
}
