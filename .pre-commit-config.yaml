repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and the import rules
        entry: bash .ci/lint
        language: system
        pass_filenames: false
