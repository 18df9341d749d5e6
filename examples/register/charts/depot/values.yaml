replicas: 3

oauth:
  issuer: https://id.example.com
  clients:
    # Routing
    - id: dispatch-api
      secretName: dispatch-api-oauth
      scopes:
        - vans:read
        - routes:read
        - routes:write
        - locks:write # also guards the lock's history
    - id: dispatch-scheduler
      scopes: [vans:read, chargers:read, chargers:write]
    - id: dispatch-console
      scopes: "openid vans:read routes:write vans:immobilise"

    # Operations
    - id: workshop
      scopes: [vans:read, vans:write]
    - id: charge-planner
      scopes: [chargers:read, chargers:write]
    - id: yard-gates
      scopes: [vans:read, vans:write]
    - id: depot-sensor-agent
      scopes: [telemetry:write]

    # Billing
    - id: billing-export
      scopes: [trips:read, trips:update]
    - id: billing-reconciler
      scopes: [trips:read]

    # Readers
    - id: tracking-site
      scopes: &reader [vans:read, routes:read]
    - id: driver-app
      scopes: *reader
    - id: warehouse-loader
      scopes: [vans:read, trips:read]
    - id: carbon-report
      scopes: [trips:read, chargers:read]
    - id: insurance-feed
      scopes: [vans:read]
