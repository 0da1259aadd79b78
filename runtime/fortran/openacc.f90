! The OpenACC runtime API. The build installs the included file as openacc_lib.h.
module openacc
  implicit none
  include 'openacc_lib.inc'
end module
