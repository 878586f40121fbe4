# cmake -DFOLDER=bundle -DOUTPUT=file.cc -P embed_page.cmake
# Defines PageFiles() of server/http/page_files.h, with every file of the folder.

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
foreach(name ${names})
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "    {\"${name}\", \"${escaped}\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/http/page_files.h\"

std::span<const emend::http::PageFile> emend::http::PageFiles() {
  using namespace std::string_view_literals;
  static constexpr PageFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
