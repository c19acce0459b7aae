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
      {{"compare", good, good, "--threshold", "0.5"}, "could mean 0.5% or 50%"},
      {{"record", scratch.write("dry.json", run_text({row("a", 1)}, {{"dry_run", "true"}})), "--history",
        scratch.path("h")},
       "dry run"},
      {{"compare", good, good, "--filter", "("}, "no regular expression"},
      {{"compare", good, good, "--filter", "zzz"}, "nothing to compare"},
      {{"compare", good, good, "--metric", "nope"}, "has nope"},
      {{"compare", good, scratch.write("other.json", run_text({row("b", 1)}))}, "nothing to compare"},
      {{"compare", good, scratch.path("absent")}, "No such file"},
      {{"compare", good, huge}, "limit of 512 MiB"},
      {{"compare", good, "/dev/zero"}, "binary"},
      {{"compare", scratch.write("s.json", run_text({row("a", 1, {{"time_unit", "s"}})})),
        scratch.write("bare.json", R"({"benchmarks": [{"name": "a", "real_time": 3}]})")},
       "has no time_unit"},
      {{"compare", "-", "-"}, "only one side"},
      {{"rank",
        scratch.write("skipped.json", run_text({row("a", 0, {{"skipped", true}, {"skip_message", "no GPU"}})}))},
       "a has no time: no GPU"},
      {{"rank", good}, "nothing to rank"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished run = warpmark(arguments);
    EXPECT_EQ(run.exit_code, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(Commands, AnOutputMayNotBeAnInput) {
  const std::string text = run_text({row("a", 1)});
  const std::string file = scratch.write("runs/a.json", text);
  EXPECT_THAT(warpmark({"report", scratch.path("runs"), "-o", file}).err, HasSubstr("would overwrite this input"));
  EXPECT_EQ(test::read_file(file), text);
}

TEST_F(Commands, AnOutputKeepsItsPermissionsAndALogItsLines) {
  const std::string run = scratch.write("run.json", run_text({row("a", 1)}));
  const std::string page = executable(scratch.write("page.html", ""));
  ASSERT_EQ(warpmark({"report", run, "-o", page}).exit_code, 0);
  EXPECT_EQ(std::filesystem::status(page).permissions(), std::filesystem::perms::owner_all);
  for (const std::string how : {"/dev/stdout >>", "/dev/fd/3 3>>"}) {
    const std::string log = scratch.write("log", "earlier\n");
    test::run_program({"sh", "-c", R"("$0" report "$1" -o )" + how + R"("$2")", test::program("warpmark"), run, log});
    EXPECT_THAT(test::read_file(log), testing::StartsWith("earlier\n<!")) << how;
  }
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
