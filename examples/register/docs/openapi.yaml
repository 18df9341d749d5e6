openapi: 3.1.0
info: { title: Depot, version: "1" }
security: [oauth: ["vans:read"]]
paths:
  /vans:
    get: {}
  /vans/{id}:
    patch: { security: [oauth: ["vans:write"]] }
  /vans/{id}/lock:
    get: { security: [oauth: ["locks:write"]] }
    put: { security: [oauth: ["locks:write"]] }
  /vans/{id}/immobiliser:
    put: { security: [oauth: ["vans:immobilise"]] }
  /routes:
    get: { security: [oauth: ["routes:read"]] }
    post: { security: [oauth: ["routes:write"]] }
  /chargers:
    get: { security: [oauth: ["chargers:read"]] }
  /chargers/{id}/booking:
    put: { security: [oauth: ["chargers:write"]] }
  /trips:
    get: { security: [oauth: ["trips:read"]] }
    patch: { security: [oauth: ["trips:update"]] }
  /telemetry:
    post: { security: [oauth: ["telemetry:write"]] }
components:
  securitySchemes:
    oauth:
      type: openIdConnect
      openIdConnectUrl: https://id.example.com/.well-known/openid-configuration
