#include "core/print/font/typeface.hpp"

#include <cmath>
#include <set>

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/print/characters.hpp"
#include "core/text.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define URCHIN_EMBED(name, file)                                                            \
  asm(".pushsection .rodata\n" #name ":\n.incbin \"" URCHIN_TYPEFACES "/" file "\"\n" #name \
      "_end:\n"                                                                             \
      ".popsection");                                                                       \
  extern "C" [[gnu::visibility("hidden")]] const char name, name##_end
URCHIN_EMBED(urchin_old_style, "old-style.otf");
URCHIN_EMBED(urchin_serif, "serif.ttf");
URCHIN_EMBED(urchin_sans, "sans.ttf");
// NOLINTEND(bugprone-macro-parentheses)

namespace urchin::print {

template <auto Destroy>
struct Calling {
  void operator()(auto* object) const { Destroy(object); }
};

namespace {

using Pattern = std::unique_ptr<FcPattern, Calling<FcPatternDestroy>>;

std::string string_in(const FcPattern& pattern, const char* key, int place = 0) {
  FcChar8* value = nullptr;
  return FcPatternGetString(&pattern, key, place, &value) == FcResultMatch
             ? reinterpret_cast<const char*>(value)
             : "";
}

Pattern best_match(const std::string& family) {
  const Pattern wanted(FcPatternBuild(nullptr, FC_FAMILY, FcTypeString, family.c_str(), FC_OUTLINE,
                                      FcTypeBool, FcTrue, nullptr));
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultNoMatch;
  return Pattern(FcFontMatch(nullptr, wanted.get(), &result));
}

InstalledFace face_in(const FcPattern& pattern) {
  int index = 0;
  FcPatternGetInteger(&pattern, FC_INDEX, 0, &index);
  return {string_in(pattern, FC_FAMILY), string_in(pattern, FC_FILE), index};
}

}  // namespace

struct Typeface::Face {
  Face(RawVector<char> contents, long index) : bytes(std::move(contents)) {
    FT_Library new_library = nullptr;
    if (FT_Init_FreeType(&new_library) != 0) throw std::bad_alloc();
    library.reset(new_library);
    FT_Face new_face = nullptr;
    if (FT_New_Memory_Face(new_library, reinterpret_cast<const FT_Byte*>(bytes.data()), std::ssize(bytes),
                           index, &new_face) != 0)
      throw Error("this is not a TrueType, OpenType or Type 1 font, or it is damaged");
    face.reset(new_face);
    if (!FT_IS_SCALABLE(new_face) || new_face->units_per_EM == 0)
      throw Error("the font has bitmaps, and no outlines");
    // As a scan's is measured, between the edges of the ink of flat and round letters alike.
    double sum = 0;
    int count = 0;
    for (const char letter : std::string_view("aemnorsuvxz")) {
      if (FT_Get_Char_Index(new_face, static_cast<FT_ULong>(letter)) == 0 ||
          FT_Load_Char(new_face, static_cast<FT_ULong>(letter), FT_LOAD_NO_SCALE) != 0)
        continue;
      sum += static_cast<double>(new_face->glyph->metrics.horiBearingY);
      ++count;
    }
    if (count > 0) x_height_in_em = std::clamp(sum / count / new_face->units_per_EM, 0.2, 1.0);
  }

  RawVector<char> bytes;
  std::unique_ptr<FT_LibraryRec_, Calling<FT_Done_FreeType>> library;
  std::unique_ptr<FT_FaceRec_, Calling<FT_Done_Face>> face;
  double x_height_in_em = 0.5;
};

Typeface::Typeface(BuiltIn which) {
  const std::array<std::pair<const char*, const char*>, 3> files{{{&urchin_old_style, &urchin_old_style_end},
                                                                  {&urchin_serif, &urchin_serif_end},
                                                                  {&urchin_sans, &urchin_sans_end}}};
  const auto [first, end] = files.at(static_cast<std::size_t>(which));
  face_ = std::make_shared<Face>(RawVector<char>(first, end), 0);
}

Typeface::Typeface(const std::filesystem::path& path, long index)
    : face_(about_file(path, [&] { return std::make_shared<Face>(read_file(path, Progress()), index); })) {}

std::string Typeface::name() const {
  return face_->face->family_name != nullptr ? sanitised_utf8(printable(face_->face->family_name))
                                             : "A typeface";
}

std::optional<GlyphBitmap> Typeface::draw(std::string_view character, double x_height) const {
  FT_Face face = face_->face.get();
  const std::u32string codes = code_points(composed(character), false);
  const FT_UInt index = codes.size() == 1 ? FT_Get_Char_Index(face, codes.front()) : 0;
  if (index == 0 ||
      FT_Set_Char_Size(face, 0, std::lround(64 * x_height / face_->x_height_in_em), 72, 72) != 0 ||
      FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0)
    return std::nullopt;
  const FT_GlyphSlotRec& slot = *face->glyph;
  GlyphBitmap bitmap{GreyImage(static_cast<int>(slot.bitmap.width), static_cast<int>(slot.bitmap.rows), 0),
                     1.0 * slot.bitmap_left, 1.0 * slot.bitmap_top, static_cast<double>(slot.advance.x) / 64};
  for (int y = 0; y < bitmap.coverage.height; ++y) {
    for (int x = 0; x < bitmap.coverage.width; ++x)
      bitmap.coverage(x, y) = slot.bitmap.buffer[y * slot.bitmap.pitch + x];
  }
  return bitmap;
}

std::vector<InstalledFace> installed_faces() {
  const std::unique_ptr<FcCharSet, Calling<FcCharSetDestroy>> letters(FcCharSetCreate());
  for (FcChar32 letter = 'a'; letter <= 'z'; ++letter) FcCharSetAddChar(letters.get(), letter);
  const Pattern wanted(FcPatternBuild(nullptr, FC_CHARSET, FcTypeCharSet, letters.get(), FC_OUTLINE,
                                      FcTypeBool, FcTrue, nullptr));
  const std::unique_ptr<FcObjectSet, Calling<FcObjectSetDestroy>> keys(FcObjectSetBuild(FC_FAMILY, nullptr));
  const std::unique_ptr<FcFontSet, Calling<FcFontSetDestroy>> list(
      FcFontList(nullptr, wanted.get(), keys.get()));
  std::set<std::string> families;
  for (int index = 0; list && index < list->nfont; ++index)
    families.insert(string_in(*list->fonts[index], FC_FAMILY));
  std::vector<InstalledFace> faces;
  for (const std::string& family : families) {
    if (const Pattern match = best_match(family)) faces.push_back(face_in(*match));
  }
  return faces;
}

InstalledFace installed_face(const std::string& family) {
  const std::string wanted = lower_case(family);
  // Fontconfig answers with a likeness of any family that it lacks.
  if (const Pattern match = best_match(family)) {
    if (wanted == "serif" || wanted == "sans-serif" || wanted == "monospace") return face_in(*match);
    for (int place = 0; !string_in(*match, FC_FAMILY, place).empty(); ++place) {
      if (lower_case(string_in(*match, FC_FAMILY, place)) == wanted) return face_in(*match);
    }
  }
  const std::vector<InstalledFace> faces = installed_faces();
  std::string some;
  for (std::size_t index = 0; index < std::min<std::size_t>(faces.size(), 12); ++index)
    some += (index == 0 ? "; these are: " : ", ") + printable(faces[index].family);
  throw Error("the family " + excerpt(family) + " is not installed" + some +
              (faces.size() > 12 ? ", and more" : ""));
}

}  // namespace urchin::print
