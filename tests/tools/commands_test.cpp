// What the commands take as input, and what they refuse.
#include "tests/tools/commands.hpp"

#include <filesystem>

namespace warpmark::tools {
namespace {

TEST_F(Commands, ASideMayBeAFolderOrStandardInput) {
  for (const double time : {10.0, 10.1, 9.9})
    scratch.write(fmt::format("runs/{}.json", time), run_text({row("a", time)}));
  const Finished run = warpmark({"compare", scratch.path("runs"), "-", "--format", "json"}, run_text({row("a", 15)}));
  EXPECT_EQ(column(run, "verdict") + column(run, "base_samples"), "slower 3 ");
}

TEST_F(Commands, BadUsageAndUnreadableInputExit2) {
  const std::string good = scratch.write("good.json", run_text({row("a", 1)}));
  const std::string huge = scratch.write("huge.json", "{");
  std::filesystem::resize_file(huge, std::size_t{1} << 33U);
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "subcommand"},
      {{"compare", good}, "required"},
      {{"compare", good, good, "--format", "pdf"}, "pdf"},
      {{"compare", good, good, "--threshold", "lots"}, "such as 5%"},
      {{"compare", good, good, "--filter", "("}, "no regular expression"},
      {{"compare", good, good, "--filter", "zzz"}, "nothing to compare"},
      {{"compare", good, good, "--metric", "nope"}, "has nope"},
      {{"compare", good, scratch.write("other.json", run_text({row("b", 1)}))}, "nothing to compare"},
      {{"compare", good, scratch.path("absent")}, "No such file"},
      {{"compare", good, huge}, "limit of 512 MiB"},
      {{"compare", good, "/dev/zero"}, "binary"},
      {{"compare", "-", "-"}, "only one side"},
      {{"rank", good}, "nothing to rank"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished run = warpmark(arguments);
    EXPECT_EQ(run.exit_code, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(Commands, NvbenchsFilesAreReadWithTheirAxesAndNoise) {
  const auto file = [](const char* seconds, const char* noise) {
    return fmt::format(R"({{"meta": {{}}, "devices": [{{"name": "Card"}}], "benchmarks": [{{"name": "copy", "states": [
      {{"axis_values": [{{"name": "T", "value": "F32"}}], "summaries": [
        {{"tag": "nv/cold/time/gpu/mean", "data": [{{"value": "{}"}}]}},
        {{"tag": "nv/cold/time/gpu/stdev/relative", "data": [{{"value": "{}"}}]}}]}},
      {{"axis_values": [{{"name": "T", "value": "F64"}}], "summaries": null, "is_skipped": true}}]}}]}})",
                       seconds, noise);
  };
  const Finished run = compare_texts(file("0.001", "0.001"), file("0.0011", "0.001"), {"--format=json"});
  EXPECT_EQ(column(run, "name") + column(run, "verdict") + column(run, "base"), "copy/T:F32 slower 0.001 ");
  EXPECT_THAT(compare_texts(file("0.001", "0.2"), file("0.0011", "0.2")).out, HasSubstr("1 unsure"));
  ASSERT_EQ(warpmark({"record", "-", "--history", scratch.path("h")}, file("0.001", "0.001")).exit_code, 0);
  EXPECT_EQ(warpmark({"compare", scratch.path("h"), "-"}, file("0.0011", "0.001")).exit_code, 1);
  EXPECT_THAT(warpmark({"rank", "-"}, file("1", "1").substr(0, 200)).err, HasSubstr("nvbench's JSON, but damaged"));
}

TEST_F(Commands, AnOutputMayNotBeAnInput) {
  const std::string text = run_text({row("a", 1)});
  const std::string file = scratch.write("runs/a.json", text);
  for (const Words& words : {Words{"compare", file, file, "--suspects", file},
                             Words{"compare", scratch.path("runs"), "-", "--suspects", file},
                             Words{"report", scratch.path("runs"), "-o", file}})
    EXPECT_THAT(warpmark(words, text).err, HasSubstr("would overwrite this input"));
  EXPECT_EQ(test::read_file(file), text);
}

TEST_F(Commands, RunningOutOfMemoryIsSaidInWords) {
  const std::string large = scratch.write("large.json", "{");
  std::filesystem::resize_file(large, std::size_t{400} << 20U);
  const Finished run =
      test::run_program({"sh", "-c", R"(ulimit -v 200000; exec "$0" rank "$1")", test::program("warpmark"), large});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("out of memory"));
}

}  // namespace
}  // namespace warpmark::tools
