# The register of Depot, the van service of Ferncliff Parcels. The company and everyone in it are made up.
repository:
  path: .
register:
  directory: docs/relationships
roster:
  files: [charts/depot/values.yaml]
  clients: oauth.clients
scopes:
  openapi: docs/openapi.yaml
review:
  people: people.csv
