# cmake -DROOT=… -DFILES=… -DOUTPUT=… -P: writes the C++ file that defines embedded_sources().
set(entries "")
foreach(file IN LISTS FILES)
  file(READ ${file} text)
  file(RELATIVE_PATH name ${ROOT} ${file})
  string(APPEND entries "{\"${name}\", R\"source(${text})source\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"bench/teaching.hpp\"

const std::map<std::string, std::string_view>& warpmark::embedded_sources() {
static const std::map<std::string, std::string_view> sources{${entries}};
return sources;
}
")
