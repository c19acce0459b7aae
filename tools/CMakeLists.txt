add_library(warpmark_tools STATIC
  model/pattern.cpp model/run.cpp model/text.cpp
  read/collector.cpp read/csv_reader.cpp read/history.cpp read/json_reader.cpp read/json_repair.cpp
  read/cuobjdump_listing.cpp read/kernel_names.cpp read/nvbench_reader.cpp read/ptxas_log.cpp
  read/run_reader.cpp read/text_file.cpp read/thresholds.cpp
  judge/change_points.cpp judge/claims.cpp judge/comparison.cpp judge/confidence_sequence.cpp judge/levels.cpp
  judge/lineage.cpp judge/machine.cpp judge/names.cpp judge/noise_floor.cpp judge/occupancy.cpp judge/pairs.cpp
  judge/past.cpp judge/ranking.cpp judge/resources.cpp judge/statistics.cpp judge/trends.cpp judge/verdicts.cpp
  print/claims_output.cpp print/comparison_output.cpp print/document.cpp print/history_output.cpp print/markup.cpp
  print/numbers.cpp print/ranking_output.cpp print/resources_output.cpp
  process/build.cpp process/command.cpp process/git.cpp process/history_branch.cpp process/in_turn.cpp
  process/program.cpp
  report/charts.cpp report/page.cpp report/svg.cpp)
target_link_libraries(warpmark_tools
  PUBLIC nlohmann_json::nlohmann_json fmt::fmt-header-only Threads::Threads
  PRIVATE Iconv::Iconv warpmark_boost_math warpmark_options)

add_executable(warpmark main.cpp
  commands/ab.cpp commands/commands.cpp commands/gate.cpp commands/gate_paired.cpp commands/gate_settings.cpp)
target_compile_definitions(warpmark PRIVATE WARPMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpmark PRIVATE warpmark_tools CLI11::CLI11 warpmark_options)
