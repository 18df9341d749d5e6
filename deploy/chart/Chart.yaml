apiVersion: v2
name: lapse
description: The worker that runs a register's ownership clocks on Temporal.
version: 0.4.0
