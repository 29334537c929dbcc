# A wheel carries the libraries that the module needs, and PROJ's database, which PROJ looks for beside its library.

# Debian keeps a part of Python's headers where only its own compiler looks.
foreach(target urchin_python nanobind-static)
  target_compile_options(${target} PRIVATE "SHELL:-idirafter /usr/include")
endforeach()
install(FILES "${URCHIN_ENV}/share/proj/proj.db" DESTINATION urchin/share/proj)
install(CODE "
  set(module [[$<TARGET_FILE:urchin_python>]])
  set(environment [[${URCHIN_ENV}]])")
install(SCRIPT vendor-libraries.cmake)
