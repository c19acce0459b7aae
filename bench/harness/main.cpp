#include <warpmark/run.hpp>

int main(int argc, char** argv) { return warpmark::run(argc, argv); }
