site_name: Races in MkDocs
theme:
  name: mkdocs
  # It would come from another site.
  highlightjs: false
plugins:
  - search
  - photofinish
