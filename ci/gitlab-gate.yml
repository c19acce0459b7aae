# Copy to .gitlab-ci.yml, or include it there. It needs a runner with the tag "gpu"; docs/ci.md has the settings.
# To record, allow job tokens to push to the repository (Settings, CI/CD, Job token permissions).
performance:
  tags: [gpu]
  timeout: 1h
  resource_group: gpu
  # Branch pipelines only: a merge request from a fork would run a stranger's code on your machine.
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: { RECORD: --record }
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != "warpmark-history"
  script:
    - ci/gate.sh $RECORD
  artifacts:
    when: always
    paths: [warpmark-results]
    reports:
      junit: warpmark-results/report.xml
