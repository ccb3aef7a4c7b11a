# A private OpenStack, for `--platform examples/targets/my-cloud.yaml`.
name: my-cloud
base: openstack
limit: 32768
instanceData:
  region: ds.meta_data.meta.region
providerId: {prefix: "openstack://east/"}
remove:
  - afterburn.publicIpv4
  - instanceData.publicIpv4
