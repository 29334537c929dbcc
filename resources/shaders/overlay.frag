uniform sampler2D picture;
in vec2 place;

void main() { gl_FragData[0] = texture(picture, place); }
