# Blocks a merge request that is worse than its target branch by more than chance. Paste it into .gitlab-ci.yml,
# replace OWNER and the eval command, and add your API key as a masked CI/CD variable.

# Without these, the merge request's pipeline would hold only this job, and your other tests would stop gating.
# If you have workflow rules already, see that they let merge request pipelines run.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

evals:
  image: node:24
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # so that the base commit is there
  script:
    # A file in the repository must not pass for a fresh run.
    - rm -f results.json liftgate.xml liftgate.html
    - npm install --global --allow-git=all "git+https://github.com/OWNER/liftgate.git#v1"
    - npm ci
    # liftgate decides, and fails if there are no results.
    - npx promptfoo eval --no-cache --output results.json || true
    # The recheck makes the base run, and the job fails if it cannot.
    - >-
      liftgate results.json --recheck 'npx promptfoo eval' --recheck-setup 'npm ci'
      --recheck-base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      --output liftgate.xml --output liftgate.html
  artifacts:
    when: always
    paths: [results.json, liftgate.xml, liftgate.html]
    reports:
      junit: liftgate.xml
