in vec3 position;
in vec4 plane;  // the normal and the curvature
in float squared_reach;
in float component;
in float confidence;
uniform int by_confidence;
uniform vec3 sure_colour;
uniform vec3 unsure_colour;
uniform vec3 doubtful_colour;
uniform vec3 front_colour;
uniform vec3 back_colour;
uniform vec3 no_normal_colour;
uniform float brightness;
flat out vec3 colour;
flat out vec2 slope;  // how fast the disc recedes across the sprite

void main() {
  vec3 normal = plane.xyz;
  vec3 centre = to_view(position);
  vec3 eye = normalize(-centre);
  bool defined = normal != vec3(0.0);
  vec3 direction = defined ? mat3(view) * normal : eye;
  float facing = dot(direction, eye);
  // Foliage and strays are not surfaces, and whole discs would only hide what is behind them.
  float flatness = defined ? 1.0 - smoothstep(0.03, 0.15, plane.w) : 0.0;
  float radius = splat_radius(squared_reach) * mix(0.5, 1.0, flatness);

  vec3 own = component_colour(component);
  vec3 front = by_component != 0 ? own : front_colour;
  vec3 back = by_component != 0 ? 0.55 * own : back_colour;
  // Seen edge-on, a rough surface shows both sides by chance; that is no fault to colour.
  vec3 side = mix(back, front, smoothstep(-0.3, -0.1, facing));
  if (by_confidence != 0) {
    side = mix(mix(doubtful_colour, unsure_colour, smoothstep(0.0, 0.4, confidence)), sure_colour, smoothstep(0.4, 0.8, confidence));
  }
  colour = brightness * shaded(defined ? side : no_normal_colour, facing < -0.2 ? -direction : direction);

  vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), eye));
  float diameter = diameter_in_pixels(radius, centre);
  // An ellipse must stay a pixel wide, or it falls between them.
  slope = vec2(dot(direction, right), -dot(direction, cross(eye, right))) / max(abs(facing), max(0.15, 1.5 / max(diameter, 1e-3)));
  gl_PointSize = clamp(diameter, 2.0, 128.0);

  // Sprites are flat, so at an outline the far side would poke through the near one.
  float sunk = facing < 0.0 ? 2.0 * radius * smoothstep(-0.9, -0.5, facing) : 0.0;
  gl_Position = projection * vec4(towards_camera(centre, -sunk), 1.0);
}
