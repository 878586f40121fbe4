version: v2
clean: true
inputs:
  - directory: proto
    paths: [proto/emend/v1]
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: client/web/generated
    opt: target=ts
