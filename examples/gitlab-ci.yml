# Blocks a merge request that is worse than its target branch by more than chance. Paste it into .gitlab-ci.yml,
# replace OWNER and the eval command, and add your API key as a masked CI/CD variable.
evals:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # A file in the repository must not pass for a fresh run.
    - rm -f results.json base.json liftgate.xml liftgate.html
    - npm install --global --allow-git=all "git+https://github.com/OWNER/liftgate.git#v1"
    - npm ci
    # liftgate decides, and fails if there are no results.
    - npx promptfoo eval --repeat 4 --no-cache --output results.json || true
    # The base is the target branch's run, or the default branch's if the target has none.
    - |
      if [ -n "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" ]; then
        for branch in "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" "$CI_DEFAULT_BRANCH"; do
          ref=$(node -p 'encodeURIComponent(process.argv[1])' -- "$branch")
          # The token is not a header, which curl would also send to the storage that GitLab redirects to.
          answer=$(curl --silent --show-error --location --max-time 300 --output base.json \
            --write-out '%{http_code} after %{num_redirects} redirects' \
            --get --data-urlencode "job=$CI_JOB_NAME" --data-urlencode "job_token=$CI_JOB_TOKEN" \
            "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/jobs/artifacts/$ref/raw/results.json") || exit 1
          case "$answer" in
            200*) break ;;
            "404 after 0 redirects") rm -f base.json; echo "$branch has no base run." ;;
            *) echo "The base run of $branch could not be downloaded: HTTP $answer."; exit 1 ;;
          esac
        done
      fi
    # With no base, an empty one stands in. The results are still checked, so a broken run never becomes the base.
    - |
      if [ -f base.json ]; then
        liftgate compare base.json results.json --output liftgate.xml --output liftgate.html
      else
        echo '[]' >base.json
        liftgate compare base.json results.json --allow-missing-base --output liftgate.xml --output liftgate.html
      fi
  artifacts:
    when: always
    paths: [results.json, liftgate.xml, liftgate.html]
    reports:
      junit: liftgate.xml
