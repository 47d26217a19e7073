network:
  zones: [us-west-2a, us-west-2b]
  subnetCidrs:
    private: {us-west-2a: 10.0.0.0/20, us-west-2b: 10.0.16.0/20}
