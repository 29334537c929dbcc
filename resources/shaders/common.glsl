// Comes before every shader. The camera sits at the origin of view space and looks along -z.

uniform mat4 view;
uniform mat4 projection;
uniform float viewport_height;

uniform float radius_per_reach;
uniform float typical_reach;
uniform int by_component;

vec3 to_view(vec3 position) { return (view * vec4(position, 1.0)).xyz; }

float diameter_in_pixels(float radius, vec3 centre) {
  return radius * projection[1][1] * viewport_height / max(-centre.z, 1e-9);
}

// A splat covers its point's share of the surface. A stray's share would hide the cloud.
float splat_radius(float squared_reach) {
  return radius_per_reach * min(sqrt(squared_reach), 2.0 * typical_reach);
}

// Moves a point along its line of sight, which changes only what it hides.
vec3 towards_camera(vec3 centre, float amount) {
  return centre * max(1.0 - amount / length(centre), 0.5);
}

// Hues a golden angle apart, so that components with nearby numbers differ most.
vec3 component_colour(float component) {
  float hue = fract(0.1 + mod(component, 4181.0) * 0.618034);
  return 0.68 + 0.29 * cos(6.283185 * (hue + vec3(0.0, 0.33, 0.67)));
}

// Light from the upper left, a little from below, and a floor that keeps every side visible.
vec3 shaded(vec3 colour, vec3 normal) {
  vec3 key = normalize(vec3(-0.4, 0.6, 0.7));
  float diffuse = 0.2 + 0.66 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, normalize(vec3(0.6, -0.3, 0.7))), 0.0);
  float gloss = pow(max(dot(normal, normalize(key + vec3(0.0, 0.0, 1.0))), 0.0), 40.0);
  return colour * diffuse + 0.14 * gloss;
}
