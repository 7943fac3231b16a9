# cmake -DNAME=symbol -DOUTPUT=file.c "-DFILES=a;b" -P embed.cmake
# Writes the files, joined, as one C string.
set(bytes "")
foreach(path IN LISTS FILES)
  file(READ ${path} more HEX)
  string(APPEND bytes ${more})
endforeach()
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${bytes})
file(WRITE ${OUTPUT} "const char ${NAME}[] = \"${escaped}\";\n")
