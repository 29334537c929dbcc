# Installs `module`, and the libraries that it needs from the build folder and the `environment`.
# Each gets a name of its own. Otherwise a process that had loaded the system's C++ library with NumPy, or another TBB
# with Open3D, would give the module that older one. auditwheel does the same, but leaves the C++ library out.
cmake_minimum_required(VERSION 3.25)

file(GET_RUNTIME_DEPENDENCIES MODULES "${module}" DIRECTORIES "${environment}/lib"
  PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|resolv|util|gcc_s)\\.so)"
  RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX conflicts)
foreach(name IN LISTS conflicts_FILENAMES)
  list(APPEND libraries "${environment}/lib/${name}")
endforeach()

set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/urchin")
file(MAKE_DIRECTORY "${package}/lib")
set(renamings "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  list(APPEND renamings --replace-needed ${name} urchin-${name})
endforeach()

# Two C++ libraries in a process would share some of their symbols even so, and then both fail to print a number.
execute_process(COMMAND "${environment}/bin/x86_64-conda-linux-gnu-nm" --dynamic --defined-only --just-symbols
                        --without-symbol-versions "${environment}/lib/libstdc++.so.6"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" symbols "${symbols}")
list(FILTER symbols INCLUDE REGEX "^_")
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE "^.+$" "\\0 urchin\\0\n")
file(WRITE "${environment}/renamed-symbols" ${symbols})
set(own_symbols --rename-dynamic-symbols "${environment}/renamed-symbols")

function(vendor source copy)
  execute_process(COMMAND "${environment}/bin/x86_64-conda-linux-gnu-strip" --strip-unneeded -o "${copy}" "${source}"
                  COMMAND_ERROR_IS_FATAL ANY)
  foreach(change own_symbols renamings ARGN)
    execute_process(COMMAND "${environment}/bin/patchelf" ${${change}} "${copy}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endfunction()

cmake_path(GET module FILENAME name)
vendor("${module}" "${package}/${name}" --force-rpath --set-rpath "$ORIGIN/lib")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  vendor("${library}" "${package}/lib/urchin-${name}" --force-rpath --set-rpath "$ORIGIN" --set-soname urchin-${name})
endforeach()
