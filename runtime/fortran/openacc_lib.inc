! The OpenACC runtime API, in lines that suit both source forms.
! Lengths and queues of the data routines are integers of any kind.
      integer, parameter :: openacc_version = 201811
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_handle_kind = 4
      integer(4), parameter :: acc_device_current = -1
      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 4
      integer(4), parameter :: acc_device_nvidia = 5
      integer(4), parameter :: acc_device_radeon = 8
      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539
      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3

! These are the C functions themselves.
      interface
        function acc_get_num_devices(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
          integer(c_int) :: acc_get_num_devices
        end function
        subroutine acc_set_device_type(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
        end subroutine
        function acc_get_device_type() bind(c)
          use iso_c_binding, only: c_int
          integer(c_int) :: acc_get_device_type
        end function
        subroutine acc_set_device_num(dev_num, dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num, dev_type
        end subroutine
        function acc_get_device_num(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
          integer(c_int) :: acc_get_device_num
        end function
        function acc_get_property(dev_num, dev_type, property) bind(c)
          use iso_c_binding, only: c_int, c_size_t
          integer(c_int), value :: dev_num, dev_type, property
          integer(c_size_t) :: acc_get_property
        end function
        subroutine acc_init(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
        end subroutine
        subroutine acc_init_device(dev_num, dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num, dev_type
        end subroutine
        subroutine acc_shutdown(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
        end subroutine
        subroutine acc_shutdown_device(dev_num, dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num, dev_type
        end subroutine
        pure function acc_on_device(dev_type) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_type
          logical(4) :: acc_on_device
        end function
        function acc_async_test(wait_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg
          logical(4) :: acc_async_test
        end function
        function acc_async_test_device(wait_arg, dev_num) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg, dev_num
          logical(4) :: acc_async_test_device
        end function
        function acc_async_test_all() bind(c)
          logical(4) :: acc_async_test_all
        end function
        function acc_async_test_all_device(dev_num) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num
          logical(4) :: acc_async_test_all_device
        end function
        subroutine acc_wait(wait_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg
        end subroutine
        subroutine acc_wait_device(wait_arg, dev_num) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg, dev_num
        end subroutine
        subroutine acc_wait_async(wait_arg, async_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg, async_arg
        end subroutine
        subroutine acc_wait_device_async(wait_arg, async_arg, dev_num)  &
     &    bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg, async_arg, dev_num
        end subroutine
        subroutine acc_wait_all() bind(c)
        end subroutine
        subroutine acc_wait_all_device(dev_num) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num
        end subroutine
        subroutine acc_wait_all_async(async_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: async_arg
        end subroutine
        subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: async_arg, dev_num
        end subroutine
        subroutine acc_async_wait(wait_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: wait_arg
        end subroutine
        subroutine acc_async_wait_all() bind(c)
        end subroutine
        function acc_get_default_async() bind(c)
          use iso_c_binding, only: c_int
          integer(c_int) :: acc_get_default_async
        end function
        subroutine acc_set_default_async(async_arg) bind(c)
          use iso_c_binding, only: c_int
          integer(c_int), value :: async_arg
        end subroutine
        subroutine acc_free(data_dev) bind(c)
          use iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
        end subroutine
        function acc_hostptr(data_dev) bind(c)
          use iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
      end interface

! These take descriptors. Queued work is done at once, so no queue
! is read.
      interface
        subroutine acc_copyin(data_arg, bytes) bind(c,                  &
     &    name='acc2mncl_fortran_copyin')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_copyin_async(data_arg, bytes, async_arg) bind(c, &
     &    name='acc2mncl_fortran_copyin_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_create(data_arg, bytes) bind(c,                  &
     &    name='acc2mncl_fortran_create')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_create_async(data_arg, bytes, async_arg) bind(c, &
     &    name='acc2mncl_fortran_create_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_copyout(data_arg, bytes) bind(c,                 &
     &    name='acc2mncl_fortran_copyout')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_copyout_async(data_arg, bytes, async_arg)        &
     &    bind(c, name='acc2mncl_fortran_copyout_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_copyout_finalize(data_arg, bytes) bind(c,        &
     &    name='acc2mncl_fortran_copyout_finalize')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_copyout_finalize_async(data_arg, bytes,          &
     &    async_arg) bind(c,                                            &
     &    name='acc2mncl_fortran_copyout_finalize_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_delete(data_arg, bytes) bind(c,                  &
     &    name='acc2mncl_fortran_delete')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_delete_async(data_arg, bytes, async_arg) bind(c, &
     &    name='acc2mncl_fortran_delete_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_delete_finalize(data_arg, bytes) bind(c,         &
     &    name='acc2mncl_fortran_delete_finalize')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_delete_finalize_async(data_arg, bytes,           &
     &    async_arg) bind(c,                                            &
     &    name='acc2mncl_fortran_delete_finalize_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_update_device(data_arg, bytes) bind(c,           &
     &    name='acc2mncl_fortran_update_device')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_update_device_async(data_arg, bytes, async_arg)  &
     &    bind(c, name='acc2mncl_fortran_update_device_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_update_self(data_arg, bytes) bind(c,             &
     &    name='acc2mncl_fortran_update_self')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
        end subroutine
        subroutine acc_update_self_async(data_arg, bytes, async_arg)    &
     &    bind(c, name='acc2mncl_fortran_update_self_async')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes,        &
     &      async_arg
        end subroutine
        subroutine acc_memcpy_to_device(data_dev_dest, data_host_src,   &
     &    bytes, async_arg) bind(c,                                     &
     &    name='acc2mncl_fortran_memcpy_to_device')
          use iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest
          type(*), dimension(..), target :: data_host_src
          type(*), dimension(..), intent(in) :: bytes
          type(*), dimension(..), intent(in), optional :: async_arg
        end subroutine
        subroutine acc_memcpy_from_device(data_host_dest, data_dev_src, &
     &    bytes, async_arg) bind(c,                                     &
     &    name='acc2mncl_fortran_memcpy_from_device')
          use iso_c_binding, only: c_ptr
          type(*), dimension(..), target :: data_host_dest
          type(c_ptr), value :: data_dev_src
          type(*), dimension(..), intent(in) :: bytes
          type(*), dimension(..), intent(in), optional :: async_arg
        end subroutine
        subroutine acc_memcpy_device(data_dev_dest, data_dev_src,       &
     &    bytes, async_arg) bind(c,                                     &
     &    name='acc2mncl_fortran_memcpy_device')
          use iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest, data_dev_src
          type(*), dimension(..), intent(in) :: bytes
          type(*), dimension(..), intent(in), optional :: async_arg
        end subroutine
        subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src, bytes,   &
     &    dev_num_dest, dev_num_src, async_arg) bind(c,                 &
     &    name='acc2mncl_fortran_memcpy_d2d')
          use iso_c_binding, only: c_int
          type(*), dimension(..), target :: data_arg_dest, data_arg_src
          integer(c_int), value :: dev_num_dest, dev_num_src
          type(*), dimension(..), intent(in) :: bytes
          type(*), dimension(..), intent(in), optional :: async_arg
        end subroutine
        function acc_is_present(data_arg, bytes) bind(c,                &
     &    name='acc2mncl_fortran_is_present')
          type(*), dimension(..), target :: data_arg
          type(*), dimension(..), intent(in), optional :: bytes
          logical(4) :: acc_is_present
        end function
        function acc_deviceptr(data_arg) bind(c,                        &
     &    name='acc2mncl_fortran_deviceptr')
          use iso_c_binding, only: c_ptr
          type(*), dimension(..), target :: data_arg
          type(c_ptr) :: acc_deviceptr
        end function
        function acc_malloc(bytes) bind(c,                              &
     &    name='acc2mncl_fortran_malloc')
          use iso_c_binding, only: c_ptr
          type(*), dimension(..), intent(in) :: bytes
          type(c_ptr) :: acc_malloc
        end function
        subroutine acc_map_data(data_arg, data_dev, bytes) bind(c,      &
     &    name='acc2mncl_fortran_map_data')
          use iso_c_binding, only: c_ptr
          type(*), dimension(..), target :: data_arg
          type(c_ptr), value :: data_dev
          type(*), dimension(..), intent(in) :: bytes
        end subroutine
        subroutine acc_unmap_data(data_arg) bind(c,                     &
     &    name='acc2mncl_fortran_unmap_data')
          type(*), dimension(..), target :: data_arg
        end subroutine
        subroutine acc_get_property_string(dev_num, dev_type, property, &
     &    string) bind(c, name='acc2mncl_fortran_get_property_string')
          use iso_c_binding, only: c_int
          integer(c_int), value :: dev_num, dev_type, property
          character(*), intent(out) :: string
        end subroutine
        function acc_wait_any(count, wait_arg) bind(c,                  &
     &    name='acc2mncl_fortran_wait_any')
          use iso_c_binding, only: c_int
          integer(c_int), value :: count
          integer(c_int) :: wait_arg(*)
          integer(c_int) :: acc_wait_any
        end function
      end interface

! Other names of the same routines.
      interface acc_pcopyin
        procedure acc_copyin
      end interface
      interface acc_present_or_copyin
        procedure acc_copyin
      end interface
      interface acc_pcreate
        procedure acc_create
      end interface
      interface acc_present_or_create
        procedure acc_create
      end interface
      interface acc_memcpy_to_device_async
        procedure acc_memcpy_to_device
      end interface
      interface acc_memcpy_from_device_async
        procedure acc_memcpy_from_device
      end interface
      interface acc_memcpy_device_async
        procedure acc_memcpy_device
      end interface
      interface acc_memcpy_d2d_async
        procedure acc_memcpy_d2d
      end interface
